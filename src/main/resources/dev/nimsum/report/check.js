const MOST_LINES = 6;

const { latest, history } = data;
const unfit = (host) => host.problems.length > 0;
const pace = ({ rate, reference }) => (reference ? (100 * rate) / reference : 100);
const measured = latest.hosts.filter((host) => host.measured).sort((a, b) => unfit(b) - unfit(a) || pace(a) - pace(b));

function median(values) {
  const sorted = values.filter((value) => value > 0).sort((a, b) => a - b);
  return sorted.length ? (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2 : 0;
}

function drawPace() {
  const title = "Pace by test";
  const dots = latest.tests.flatMap(({ name }, x) => latest.hosts.filter((host) => host.tests[name]?.reference).map((host, i, all) => ({
    name: host.host,
    value: [x + (0.6 * (i + 0.5)) / all.length - 0.3, pace(host.tests[name])],
    symbolSize: all.length <= 12 || unfit(host) ? 9 : 3,
    itemStyle: { color: host.tests[name].outcome === "failed" ? ALARM : COLORS[0] },
  })));
  if (dots.length === 0) return say(title, "No host's speed was held against a peer, a baseline or a floor.");
  const absent = latest.hosts.length - new Set(dots.map((dot) => dot.name)).size;
  const caption = "Each dot is a host, against its reference; red failed that test. A dashed line is the tolerance.";
  draw(title, caption + (absent ? ` Hosts with no pace to show: ${absent}.` : ""), {
    tooltip: { renderMode: "richText", confine: true, formatter: ({ name, value }) => `${name}: ${Math.round(value[1])}%` },
    xAxis: [
      { type: "value", min: -0.5, max: latest.tests.length - 0.5, show: false },
      { type: "category", position: "bottom", data: latest.tests.map((test) => test.name), axisLabel: { interval: 0 } },
    ],
    yAxis: axis("percent", 32, { min: 0, axisLine: { onZero: false } }),
    series: [
      { type: "scatter", progressive: 0, data: dots },
      ...latest.tests.map(({ tolerance }, x) => dashed("", GREY, [-0.45, 0.45].map((side) => [x + side, 100 * (1 - tolerance)]))),
    ],
  });
}

// Draws a line for each of the first hosts, and for many hosts their median too. A rate of 0 is none.
function drawRates(title, caption, unit, xAxis, xs, hosts) {
  const points = (rates) => rates.map((rate, i) => [xs[i], rate / 1e9]).filter(([, rate]) => rate > 0);
  const series = hosts.slice(0, MOST_LINES).map(({ name, rates }, i) => (
    { type: "line", name, color: COLORS[i], symbolSize: 4, data: points(rates) }));
  if (hosts.length > MOST_LINES) {
    series.unshift(dashed("median", GREY, points(xs.map((_, i) => median(hosts.map((host) => host.rates[i]))))));
    caption += ` The worst ${MOST_LINES} of ${hosts.length} hosts, and the median of all.`;
  }
  draw(title, caption, { legend: { show: true, type: "scroll" }, xAxis, yAxis: axis(`G ${unit}/s`, 32), series });
}

function drawTimeline() {
  const title = "Integer rate over time";
  if (!(measured[0]?.measured.timeline.length > 1)) return say(title, "No host ran the integer test for long enough to draw.");
  const xs = measured[0].measured.timeline.map((_, i, all) => (100 * (i + 0.5)) / all.length);
  const hosts = measured.map((host) => ({ name: host.host, rates: host.measured.timeline }));
  drawRates(title, "For each core. A line that sags is a host that throttles.", "numbers", axis("percent of the test", 24, { min: 0, max: 100 }), xs, hosts);
}

function drawHistory({ name: test, unit }) {
  const byCheck = history.map((check) => new Map(Object.entries(check.rates[test] ?? {})));
  const lines = [...new Set(byCheck.flatMap((rates) => [...rates.keys()]))].map((name) => ({ name, rates: byCheck.map((rates) => rates.get(name) ?? 0) }));
  if (byCheck.filter((rates) => rates.size > 0).length < 2) return say(`History: ${test}`, "Fewer than two checks have a rate in this test.");
  const labels = history.map((check) => check.label);
  drawRates(`History: ${test}`, "Check by check.", unit, { type: "category", data: labels }, labels.map((_, i) => i), lines);
}

// Up to 64 hosts every pair has its cell. Beyond that a column is a host's first, second, ... peer.
function drawLinks({ senders }) {
  if (senders.length < 2) return say("Links", "There was no link between two hosts to test.");
  const square = senders.length <= 64;
  const trouble = (sender) => sender.rates.filter((rate) => rate === 0).length * 1e15 - median(sender.rates);
  const rows = square ? senders : [...senders].sort((a, b) => trouble(b) - trouble(a)).slice(0, 16);
  const cells = rows.flatMap((sender, y) => sender.to.map((to, i) => (
    { name: `${sender.host} to ${senders[to].host}`, value: [square ? to : i, y, rounded(sender.rates[i] / 1e6)] })));
  const columns = square ? senders.map((sender) => sender.host) : [...new Set(cells.map((cell) => cell.value[0] + 1))];
  const axisLabel = { width: 110, overflow: "truncate" };
  const heat = (shown, more) => ({ type: "heatmap", data: shown, itemStyle: { borderColor: PAPER, borderWidth: 1 }, ...more });
  const worst = square ? "" : ` The worst ${rows.length} of ${senders.length} senders.`;
  draw("Links, MB/s", "Rows send and columns receive. Red: failed or wrong. Blank: not tested." + worst, {
    tooltip: { renderMode: "richText", confine: true, formatter: ({ name, value }) => `${name}: ${value[2] || "bad"}` },
    grid: { left: 8, right: 60, top: 8, bottom: 8, containLabel: true },
    xAxis: { type: "category", data: columns, axisLabel: { ...axisLabel, rotate: square ? 30 : 0 } },
    yAxis: { type: "category", inverse: true, data: rows.map((sender) => sender.host), axisLabel },
    visualMap: [
      { seriesIndex: 0, min: 0, max: Math.max(1, ...cells.map((cell) => cell.value[2])), calculable: true, right: 0, top: 0,
        itemWidth: 12, inRange: { color: ["#fde9a9", COLORS[3], "#0b4f7c"] } },
      { seriesIndex: 1, show: false, min: 0, max: 1, inRange: { color: [ALARM, ALARM] } },
    ],
    series: [
      heat(cells.filter((cell) => cell.value[2] > 0), { label: { show: senders.length <= 6 } }),
      heat(cells.filter((cell) => cell.value[2] === 0)),
    ],
  });
}

drawPace();
drawTimeline();

if (latest.shuffle) drawLinks(latest.shuffle);
if (history.length > 1) latest.tests.forEach(drawHistory);
