const { latest, checks, history } = data;
const rate = (value, unit) => `${rounded(value / 1e9)} G ${unit}/s`;
const mark = (failed) => (failed ? { symbol: CROSS, symbolSize: 12, itemStyle: { color: ALARM, opacity: 1 } } : {});

const AMBER = "#d98e00";

// A row has a mark for each bar that was applied in it, at the height of the hosts that it was applied to.
function passMarksOf(dots) {
  const byMark = new Map();
  dots.filter((dot) => dot.least > 0).forEach((dot) => {
    const key = `${dot.row} ${dot.least}`;
    const { sum, count } = byMark.get(key) ?? { sum: 0, count: 0 };
    byMark.set(key, { least: dot.least, sum: sum + dot.value[1], count: count + 1 });
  });
  return [...byMark.values()].map(({ least, sum, count }) => ({ name: `pass mark ${least}%`, value: [least, sum / count] }));
}

// A name beside its dot would run into the others, so a row's own label names those that did not pass.
function labelOf({ test, kind, dots }, hosts) {
  const share = ([, own, reference]) => (reference ? own / reference : 0);
  const marked = dots.filter(([, , , , failed, fellShort]) => failed || fellShort).sort((a, b) => share(a) - share(b));
  const names = marked.slice(0, 2).map(([host]) => hosts[host]).join(", ") + (marked.length > 2 ? ` and ${marked.length - 2} more` : "");
  return test + (kind ? ": " + kind : "") + (names ? "\nno pass: " + names : "");
}

function drawFleet({ hosts, rows, unjudged }) {
  const title = "Each host's speed, against the speed expected of it";
  const absent = unjudged.map((reason) => ` Not shown: ${reason}.`).join("");
  if (rows.length === 0) return say(title, absent);
  const dots = rows.flatMap(({ unit, dots }, y) => dots.map(([host, own, reference, least, failed, fellShort], i) => ({
    row: y,
    least,
    name: hosts[host] + (reference ? `\nis rated at ${rate(own, unit)}\nwas expected to reach ${rate(reference, unit)}` : "\nfailed before its speed was judged") + (least ? `\nneeds ${least}% of that to pass` : ""),
    value: [reference ? (100 * own) / reference : 0, y + (0.6 * (i + 0.5)) / dots.length - 0.3],
    symbolSize: dots.length <= 30 ? 8 : 3,
    ...mark(failed),
    ...(fellShort && { symbol: "triangle", symbolSize: 13, itemStyle: { color: AMBER, opacity: 1 } }),
  })));
  // A crowd's dots would hide each other anyway, and each costs the browser time.
  const distinct = [...new Map(dots.map((dot, i) => [dot.symbol ? i : `${Math.round(3 * dot.value[0])} ${Math.round(15 * dot.value[1])}`, dot])).values()];
  const { axis, left, height } = rowsOf(rows.map((row) => labelOf(row, hosts)), 44);
  draw(title, "A dot is a host, a red cross one that failed that test, and an amber triangle one that is too slow to pass. A grey bar is a pass mark. The expected speed is that of the faster hosts like it, or of the baseline." + absent, {
    tooltip: { formatter: ({ name }) => name },
    grid: { left, right: 24 },
    xAxis: xAxisOf("percent of the expected", { min: 0, max: ({ max }) => 10 * Math.ceil(Math.max(100, max) / 10), axisLine: { onZero: false } }),
    yAxis: [
      { type: "value", min: -0.5, max: rows.length - 0.5, inverse: true, show: false },
      { ...axis, splitLine: { show: true } },
    ],
    series: [
      { type: "scatter", color: GREY, symbol: "rect", symbolSize: [2, 18], data: passMarksOf(dots) },
      { type: "scatter", color: COLORS[0], progressive: 0, data: distinct },
    ],
  }, 62 + height, true);
}

// A rate of 0 is a gap, and breaks the line.
function drawRates(title, caption, unit, xAxis, xs, lines, crossAtZero = false) {
  const series = lines.map(({ name, rates, failed }, i) => ({
    type: "line", name, color: i < 6 ? COLORS[i] : GREY, symbolSize: 4, showAllSymbol: true, lineStyle: { type: i < 6 ? "solid" : "dashed" },
    data: rates.map((value, x) => ({ value: [xs[x], value > 0 ? value / 1e9 : failed[x] && crossAtZero ? 0 : null], ...mark(failed[x]), ...(failed[x] && { symbolSize: 8 }) })),
  }));
  const describe = ({ seriesName, value: [x, y] }) =>
    `${seriesName}\n${xAxis.data?.[x] ?? `${rounded(x)}% into the test`}: ${y > 0 ? rate(1e9 * y, unit) : "failed, with no rate"}`;
  draw(title, caption + (lines.length > 6 ? " These are the six worst hosts, and the median of all." : ""), { tooltip: { formatter: describe }, grid: { right: 44 }, legend: { show: true }, xAxis, yAxis: yAxisOf(`G ${unit}/s`), series });
}

function drawTimeline(lines) {
  const title = "Integer rate over time, as measured";
  if (!(lines[0]?.rates.length > 1)) return say(title, "No host ran the integer test for long enough to draw.");
  const xs = lines[0].rates.map((_, i, all) => (100 * (i + 0.5)) / all.length);
  drawRates(title, "This is the rate of one core's tasks by the clock. The table's rating differs from it if the host lost time in any test. A line breaks where its host did no work, and has red crosses if the host failed this test.", "numbers", xAxisOf("percent of the test", { min: 0, max: 100 }), xs, lines);
}

const nameCheck = ({ startedAt, label }) => `${startedAt.slice(0, 16).replace("T", " ")}, ${label}`;
const oneDay = checks.every(({ startedAt }) => startedAt.slice(0, 10) === checks[0].startedAt.slice(0, 10));
const dayOrTime = (name) => (oneDay ? name.slice(11, 16) : name.slice(0, 10));

function drawHistory({ test, unit, lines }) {
  if (lines.length === 0) return say(`History: ${test}`, "No check has a rate in this test.");
  drawRates(`History: ${test}`, "Each point is one check, by its start in UTC. A red cross marks a check in which the host failed this test.", unit, { type: "category", data: checks.map(nameCheck), axisLabel: { formatter: dayOrTime, hideOverlap: true } }, checks.map((_, i) => i), lines, true);
}

function drawLinks({ square, senders, rows, columns, cells }) {
  const stateOf = (cell) => (cell.failed ? "failed" : cell.fellShort ? "slow" : "sound");
  const heat = (state, color) => ({
    type: "heatmap", progressive: 0, itemStyle: { borderColor: PAPER, borderWidth: 1 },
    label: { show: columns <= (isNarrow() ? 4 : 12), color, formatter: ({ value }) => String(value[2]) },
    data: cells.filter((cell) => stateOf(cell) === state).map(({ column, row, from, to, rate }) => ({ name: `${from} to ${to}`, value: [column, row, rounded(rate / 1e6)] })),
  });
  const layout = square ? "Rows send, and the column with a host's number receives." : `The worst ${rows.length} of ${senders} senders, each with its peers.`;
  const { axis, left, height } = rowsOf(rows.map((name, i) => (square ? `${i + 1}: ${name}` : name)), 22);
  const fastest = Math.max(1, ...cells.map((cell) => rounded(cell.rate / 1e6)));
  draw("Links, MB/s", layout + " A cell is red if its link failed, or a host at either end did. It is amber if one of them is too slow to pass. A link that only carried the shuffle shows a lower rate than one that was timed.", {
    tooltip: { formatter: ({ name, value }) => `${name}: ${value[2] ? value[2] + " MB/s" : "failed"}` },
    grid: { left, right: 12, top: 36, bottom: 28 },
    xAxis: { type: "category", data: Array.from({ length: columns }, (_, i) => i + 1), axisLabel: { hideOverlap: true } },
    yAxis: axis,
    visualMap: [
      { seriesIndex: 0, min: 0, max: fastest, text: [fastest + " MB/s", "0"], orient: "horizontal", right: 12, top: 0, itemWidth: 12, inRange: { color: ["#dcecf7", COLORS[3], "#0b4f7c"] } },
      { seriesIndex: 1, show: false, min: 0, max: 1, inRange: { color: [ALARM, ALARM] } },
      { seriesIndex: 2, show: false, min: 0, max: 1, inRange: { color: [AMBER, AMBER] } },
    ],
    series: [heat("sound"), heat("failed", PAPER), heat("slow", "#000")],
  }, 64 + height, true);
}

drawInEveryTheme(() => {
  history.filter((chart) => chart.declining).forEach(drawHistory);
  drawFleet(latest);
  drawTimeline(latest.timeline);
  if (latest.links) drawLinks(latest.links);
  history.filter((chart) => !chart.declining).forEach(drawHistory);
});
