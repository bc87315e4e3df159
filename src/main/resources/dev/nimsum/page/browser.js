const data = JSON.parse(document.getElementById("data").textContent);
const charts = document.getElementById("charts");
const darkness = matchMedia("screen and (prefers-color-scheme: dark)");
const narrowness = matchMedia("screen and (max-width: 700px)");
const isNarrow = () => narrowness.matches;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

// Draws now, and again whenever the theme changes, or the window turns narrow or wide.
function drawInEveryTheme(drawAll) {
  const redraw = () => {
    setPalette(darkness.matches, getComputedStyle(document.body).backgroundColor);
    charts.querySelectorAll("figure > div").forEach((canvas) => echarts.dispose(canvas));
    charts.replaceChildren();
    drawAll();
  };
  darkness.addEventListener("change", redraw);
  narrowness.addEventListener("change", redraw);
  redraw();
}

function draw(title, caption, option, height = 280, wide = false) {
  const figure = add(charts, "figure");
  figure.classList.toggle("wide", wide);
  add(figure, "h3", title);
  if (option.legend?.show) addLegend(figure, option);
  const canvas = add(figure, "div");
  const footnote = add(figure, "p", caption);
  canvas.style.height = height + "px";
  const theme = darkness.matches ? "dark" : null;
  const chart = echarts.init(canvas, theme, { renderer: "svg" });
  const whole = withDefaults(option);
  chart.setOption({ ...whole, legend: { show: false } });
  new ResizeObserver(() => {
    if (chart.isDisposed()) return;
    chart.resize();
    // Lets the chart shrink to the paper.
    canvas.querySelector("svg").setAttribute("viewBox", `0 0 ${chart.getWidth()} ${chart.getHeight()}`);
  }).observe(canvas);
  const picture = () => "data:image/svg+xml;charset=utf-8," + encodeURIComponent(standAlone([title, caption], whole, theme, 900, wide ? height : 400));
  add(footnote, "button", "SVG").onclick = () => save(title + ".svg", picture());
  add(footnote, "button", "PNG").onclick = async () => save(title + ".png", await toPng(picture()));
}

// Unlike the chart library's own legend, this one wraps, and so shows every name in full.
function addLegend(figure, option) {
  const list = Object.assign(add(figure, "ul"), { className: "legend" });
  for (const name of legendNames(option)) add(list, "li", name).style.borderColor = colorOfSeries(option, name);
}

// A chart with nothing to show gives way to a sentence.
function say(title, sentence) {
  const figure = add(charts, "section");
  add(figure, "h3", title);
  add(figure, "p", sentence);
}

function save(name, url) {
  Object.assign(document.createElement("a"), { download: name, href: url }).click();
}

async function toPng(src) {
  const image = new Image();
  await new Promise((onload) => Object.assign(image, { onload, src }));
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}
