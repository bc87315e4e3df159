// A file is drawn by a small JavaScript engine, which cannot spread a call's arguments or loop with const.
const MOST_ROWS = 40;

const sweeps = data
  .map((entry) => Object.entries(entry)[0])
  .map(([label, sweep]) => ({ ...sweep, label }))
  .filter((sweep) => sweep.points.length > 0);

const legendOf = (group) => ({ show: group.length > 1, data: group.map((sweep) => sweep.name) });
const pointsOf = (group) => group.flatMap((sweep) => sweep.points);
const distinct = (values) => Array.from(new Set(values));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

// Its ends lie a little outside the values, so that no point stands on the frame.
function wholeAxis(name, values) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const room = Math.max(1, greatest(values) - least) / 20;
  const axisLabel = { showMinLabel: false, showMaxLabel: false };
  return xAxisOf(name, { min: least - room, max: greatest(values) + room, minInterval: 1, axisLine: { onZero: false }, axisLabel });
}

// Says what a sweep keeps fixed.
function sizeOf({ mode, points: [{ exponent, cores }] }) {
  if (mode === "exponent") return `on ${cores} core${cores > 1 ? "s" : ""}`;
  return `k = ${exponent}${mode === "weak" ? " for each core" : ""}`;
}

// That stands on the axis if the sweeps share it, and otherwise in the legend.
function nameAxis(group, quantity) {
  const shared = distinct(group.map(sizeOf)).length === 1;
  group.forEach((sweep) => (sweep.name = shared ? sweep.label : `${sweep.label} (${sizeOf(sweep)})`));
  return shared ? `${quantity} (${sizeOf(group[0])})` : quantity;
}

function line(sweep, data, more) {
  return { type: "line", name: sweep.name, color: sweep.color, symbolSize: 8, data, ...more };
}

function times(sweep, x) {
  const samples = sweep.points.flatMap((point) => point.samples.map((seconds) => [x(point), seconds]));
  return [
    line(sweep, sweep.points.map((point) => [x(point), point.medianSeconds])),
    line(sweep, samples, { type: "scatter", symbolSize: 5, itemStyle: { opacity: 0.45 } }),
  ];
}

function drawScaling(group, suffix) {
  const xAxis = wholeAxis(nameAxis(group, "cores"), pointsOf(group).map((point) => point.concurrency));
  const legend = legendOf(group);
  const byCores = (sweep, y) => sweep.points.map((point) => [point.concurrency, y(point)]);
  const ideal = (sweep, y) => dashed("ideal", GREY, byCores(sweep, y));
  const bars = (sweep, field, scale) => sweep.points.slice(1).filter((point) => point[field]).map((point) =>
    whisker(sweep.name, sweep.color, [point[field].low, point[field].high].map((end) => [point.concurrency, scale * end]), true));
  const marks = " A bar is a 95% interval, and the dashed line is perfect scaling.";
  draw("Time" + suffix, "The line joins the medians; each dot is a trial.", {
    legend,
    xAxis,
    yAxis: yAxisOf("seconds"),
    series: group.flatMap((sweep) => times(sweep, (point) => point.concurrency)),
  });
  if (group.every((sweep) => sweep.points.length < 2)) return;
  draw("Speed-up" + suffix, "The work done in a second, over that on the fewest cores." + marks, {
    legend,
    xAxis,
    yAxis: yAxisOf("speed-up"),
    series: group.flatMap((sweep) => [
      ideal(sweep, (point) => point.concurrency / sweep.points[0].concurrency),
      line(sweep, byCores(sweep, (point) => point.speedup)),
      ...bars(sweep, "speedupInterval", 1),
    ]),
  });
  draw("Efficiency" + suffix, "The speed-up, over the number of cores that were seen at work." + marks, {
    legend,
    xAxis,
    yAxis: yAxisOf("efficiency (percent)"),
    series: group.flatMap((sweep) => [
      ideal(sweep, () => 100),
      line(sweep, byCores(sweep, (point) => 100 * point.efficiency)),
      ...bars(sweep, "efficiencyInterval", 100),
    ]),
  });
}

// Both lines go through the middle of the fitted points, as the line of least squares does.
function growthSeries(sweep) {
  const growth = sweep.models.growth;
  const fitted = sweep.points.filter((point) => !growth || !point.flags.includes("too_short"));
  const dotOf = (point) => ({ value: [point.exponent, point.busySeconds], symbol: fitted.includes(point) ? "circle" : "emptyCircle" });
  const dots = line(sweep, sweep.points.map(dotOf), { type: "scatter" });
  if (!growth) return [dots];
  const middle = mean(fitted.map((point) => point.exponent));
  const level = Math.exp(mean(fitted.map((point) => Math.log(point.busySeconds))));
  const growing = (factor) => fitted.map((point) => [point.exponent, level * factor ** (point.exponent - middle)]);
  const theory = sweep.request.strategy === "scan" ? 2 : (1 + Math.sqrt(5)) / 2;
  return [dots, line(sweep, growing(growth.estimate), { symbol: "none" }), dashed("theory", GREY, growing(theory))];
}

function drawGrowth(group) {
  const name = nameAxis(group, "k");
  const legend = legendOf(group);
  const fits = group.filter((sweep) => sweep.models.growth).map((sweep) => {
    const growth = sweep.models.growth;
    return ` ${group.length > 1 ? sweep.label + ": " : ""}Each step of k takes ${growth.estimate.toFixed(3)} times as long (${growth.low.toFixed(3)} to ${growth.high.toFixed(3)}).`;
  });
  const lines = fits.length > 0 ? " The solid line is fitted to the full dots, and the dashed one grows as theory says." : "";
  draw("Growth with k", "A dot is the median time for which the cores were busy." + lines + fits.join(""), {
    legend,
    xAxis: wholeAxis(name, pointsOf(group).map((point) => point.exponent)),
    yAxis: yAxisOf("busy seconds (log)", { type: "log" }),
    series: group.flatMap(growthSeries),
  });
  const rungs = group.flatMap((sweep) => sweep.points.filter((point) => point.forecastSeconds).map((point) => ({ sweep, ...point })));
  if (rungs.length === 0) return;
  draw("Forecast and measurement", "A bar is the 90% interval that was forecast before this k was run. The dot is its first trial.", {
    legend,
    xAxis: wholeAxis(name, rungs.flatMap((rung) => [rung.exponent - 1, rung.exponent + 1])),
    yAxis: yAxisOf("percent of the forecast", { scale: true }),
    series: rungs.flatMap(({ sweep, exponent, samples, forecastSeconds: { estimate, low, high } }) => [
      whisker(sweep.name, GREY, [low, high].map((end) => [exponent, (100 * end) / estimate]), true),
      line(sweep, [[exponent, (100 * samples[0]) / estimate]], { type: "scatter", z: 5 }),
    ]),
  });
}

function drawPartitions(group) {
  const xAxis = xAxisOf(nameAxis(group, "partitions"), { type: "log" });
  draw("Time by partitions", "The same work in ever smaller tasks. Each dot is a trial.", {
    legend: legendOf(group),
    xAxis,
    yAxis: yAxisOf("seconds"),
    series: group.flatMap((sweep) => times(sweep, (point) => point.partitions)),
  });
}

// Rows come worst first, so that a large cluster's stragglers are the ones shown. The sweeps of one
// mode have an axis up to the same largest value, so that their bars can be compared.
function drawRows(title, caption, unit, largest, rows, series) {
  if (rows.length < 2) return;
  const step = 10 ** Math.floor(Math.log10(largest)) / 2;
  const shown = rows.slice(0, MOST_ROWS);
  const cut = rows.length > shown.length ? ` The slowest ${shown.length} of ${rows.length}.` : "";
  const { axis, left, height } = rowsOf(shown.map((row) => row.name), 24);
  draw(title, caption + cut, {
    grid: { left, right: 48 },
    xAxis: xAxisOf(unit, { splitNumber: 3, max: rounded(Math.ceil(largest / step) * step), axisLabel: { showMaxLabel: false } }),
    yAxis: axis,
    series: series(shown).map((bars) => ({ type: "bar", stack: "row", barMaxWidth: 18, ...bars })),
  }, 62 + height, true);
}

const alike = (sweep) => sweeps.filter((other) => other.mode === sweep.mode);

function hostRows(sweep) {
  const totals = new Map();
  const samples = sweep.trials.filter((trial) => trial.verdict === "verified");
  samples.flatMap((trial) => trial.executors).forEach(({ host, candidates, taskSeconds }) => {
    const [tested, seconds] = totals.get(host) ?? [0, 0];
    totals.set(host, [tested + Number(candidates), seconds + taskSeconds]);
  });
  const rows = [...totals].map(([name, [tested, seconds]]) => ({ name, rate: rounded(tested / seconds / 1e9 || 0) }));
  return rows.sort((a, b) => a.rate - b.rate);
}

function exponentsOf({ points }) {
  return distinct([points[0].exponent, points[points.length - 1].exponent]).join(" to ");
}

function drawHosts(sweep, suffix) {
  const largest = greatest(alike(sweep).flatMap(hostRows).map((row) => row.rate));
  drawRows("Rate by host" + suffix, "Over all verified trials.", `G/s on a core, k = ${exponentsOf(sweep)}`, largest, hostRows(sweep), (shown) => [
    { color: sweep.color, label: { show: true, position: "right" }, data: shown.map((row) => row.rate) },
  ]);
}

function slowestTrial(sweep) {
  const { cores, exponent } = sweep.points[sweep.points.length - 1];
  return sweep.trials.find(
    (t) => t.verdict === "verified" && t.setting.cores === cores && t.setting.exponent === exponent && t.tasks.length > 0);
}

function drawTimeline(sweep, suffix) {
  const trial = slowestTrial(sweep);
  if (!trial) return;
  const largest = greatest(alike(sweep).flatMap((other) => slowestTrial(other)?.tasks ?? []).map((task) => task.end));
  const rows = trial.tasks.map((task) => ({ ...task, name: `${task.host} / ${task.executor}` }));
  rows.sort((a, b) => b.end - a.end);
  const typical = rows[Math.floor(rows.length / 2)].end;
  const color = (task) => (task.end > 1.2 * typical ? ALARM : sweep.color);
  const late = rows.some((task) => color(task) === ALARM) ? " A red task ended 20% later than the median one." : "";
  const caption = `Each bar is a task of trial ${trial.order}, the slowest trial at the largest point.${late}`;
  drawRows("Task timeline" + suffix, caption, `seconds, k = ${trial.setting.exponent}`, largest, rows, (shown) => [
    { color: "transparent", silent: true, data: shown.map((task) => Math.max(0, task.start)) },
    { data: shown.map((task) => ({ value: task.end - Math.max(0, task.start), itemStyle: { color: color(task) } })) },
  ]);
}

drawInEveryTheme(() => {
  sweeps.forEach((sweep, i) => (sweep.color = COLORS[i % COLORS.length]));
  const modes = distinct(sweeps.map((sweep) => sweep.mode));
  modes.forEach((mode) => {
    const drawMode = { exponent: drawGrowth, partitions: drawPartitions }[mode] ?? drawScaling;
    drawMode(sweeps.filter((sweep) => sweep.mode === mode), modes.length > 1 ? `: ${mode} scaling` : "");
  });
  sweeps.forEach((sweep) => {
    const suffix = sweeps.length > 1 ? ": " + sweep.label : "";
    drawHosts(sweep, suffix);
    drawTimeline(sweep, suffix);
  });
});
