// Runs in a page, and returns what is wrong with its charts as a list of sentences.

function faultsOfLabels(svg) {
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")]
    .filter((text) => text.textContent.trim() !== "")
    .map((text) => ({ words: text.textContent, box: text.getBoundingClientRect() }));
  const faults = [];
  labels.forEach(({ words, box }, i) => {
    const sticksOut = box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
    if (sticksOut || words.endsWith("...")) faults.push(`the label '${words}' is cut off`);
    // A line's box is a little taller than its letters.
    for (const other of labels.slice(0, i)) {
      const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (across > 1 && down > 3) faults.push(`the label '${words}' lies on '${other.words}'`);
    }
  });
  return faults;
}

// Returns each value of a chart's data that should have a mark, and whether it has one inside the frame.
function marksOf(chart) {
  const marks = [];
  chart.getModel().eachSeries((series) => {
    const data = series.getData();
    const area = series.coordinateSystem.master.getRect();
    const [x, y] = ["x", "y"].map((axis) => data.getCalculationInfo("stackedDimension") === data.mapDimension(axis) ? data.getCalculationInfo("stackResultDimension") : data.mapDimension(axis));
    data.each((i) => {
      if (!data.hasValue(i)) return;
      const point = [data.get(x, i), data.get(y, i)];
      const [left, top] = series.coordinateSystem.dataToPoint(point);
      const inside = left > area.x - 0.5 && left < area.x + area.width + 0.5 && top > area.y - 0.5 && top < area.y + area.height + 0.5;
      const isSymbol = ["line", "scatter"].includes(series.subType) && series.get("symbol") !== "none";
      const needsAShape = isSymbol || series.subType !== "line";
      marks.push({ point, isSymbol, isDrawn: inside && (!needsAShape || Boolean(data.getItemGraphicEl(i))) });
    });
  });
  return marks;
}

function faultsOfFile(source, symbols) {
  const holder = document.body.appendChild(document.createElement("div"));
  holder.innerHTML = source;
  const svg = holder.querySelector("svg");
  const drawn = [...svg.querySelectorAll("path[transform^=matrix]")].length;
  const faults = [...faultsOfLabels(svg), ...(drawn < symbols ? [`it has ${drawn} of ${symbols} points`] : [])];
  holder.remove();
  return faults;
}

const figures = () => [...document.querySelectorAll("figure")].map((figure) => ({
  figure,
  title: figure.querySelector("h3").textContent,
  chart: echarts.getInstanceByDom(figure.querySelector("div")),
}));

// The exported files come in the order of the page's charts.
function faultsOfCharts(exported) {
  return figures().flatMap(({ figure, title, chart }, i) => {
    const marks = marksOf(chart);
    const symbols = marks.filter((mark) => mark.isSymbol).length;
    let saved;
    save = (name, url) => (saved = decodeURIComponent(url.slice(url.indexOf(",") + 1)));
    figure.querySelector("button").click();
    return [
      ...(marks.length < 2 && !title.startsWith("Time against") ? ["it says nothing"] : []),
      ...marks.filter((mark) => !mark.isDrawn).map((mark) => `the value ${mark.point} is not drawn`),
      ...faultsOfLabels(figure.querySelector("svg")),
      ...faultsOfFile(saved, symbols).map((fault) => "saved, " + fault),
      ...(exported[i] ? faultsOfFile(exported[i], symbols).map((fault) => "exported, " + fault) : []),
    ].slice(0, 3).map((fault) => `${title}: ${fault}`);
  }).join("\n");
}

// Returns the values on one axis of the charts whose title starts with some words.
function drawnValues(words, axis) {
  const charts = figures().filter(({ title }) => title.startsWith(words));
  return JSON.stringify(charts.flatMap(({ chart }) => marksOf(chart).map((mark) => mark.point[axis])));
}

// Returns the first number in each cell of the columns with some heading, as it is printed.
function printedValues(heading) {
  const columns = [...document.querySelectorAll("th")].filter((cell) => cell.textContent === heading);
  const cells = columns.flatMap((column) => [...column.closest("table").tBodies[0].rows].map((row) => row.cells[column.cellIndex]));
  return JSON.stringify(cells.map(({ textContent: text }) => /\d[\d.]*/.exec(text)?.[0] * (text.endsWith(" min") ? 60 : 1)).filter((value) => value >= 0));
}
