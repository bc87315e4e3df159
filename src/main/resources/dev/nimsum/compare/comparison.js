const { sides, limit } = data;
const [reference, ...others] = sides;
const colorOf = (side) => COLORS[sides.indexOf(side) % COLORS.length];
const legend = { show: true, data: sides.map((side) => side.name) };
const byRound = (values) => values.map((value, round) => [round + 1, value]);
const rounds = () => xAxisOf("round", { min: 1, max: Math.max(2, reference.seconds.length), minInterval: 1 });
const ratioName = "time over the first side's";

function drawAnswer() {
  const rows = others.flatMap((side) => [["computing", side.time], ["start-up", side.startup]]
    .filter(([, interval]) => interval).map(([what, interval]) => ({ side, interval, name: `${side.name}, ${what}` })));
  const guides = [{ xAxis: 1, name: "equal ", label: { align: "right" } }, ...(limit ? [{ xAxis: 1 + limit, name: " limit", label: { align: "left" } }] : [])];
  const { axis, left, height } = rowsOf(rows.map((row) => row.name), 48);
  draw("Time against " + reference.name, `A dot is the median ratio over the rounds. A bar holds the true ratio with 95% confidence. A hollow dot has too few samples for any bounds, and shows nothing. Left of "equal" is faster.`, {
    grid: { left, right: 56, top: 28 },
    xAxis: xAxisOf(ratioName, { min: ({ min }) => Math.floor(20 * Math.min(min, 0.98)) / 20, max: ({ max }) => Math.ceil(20 * Math.max(max, 1.02 + limit)) / 20 }),
    yAxis: axis,
    series: [
      ...rows.flatMap(({ side, interval }, y) => [
        { type: "scatter", color: colorOf(side), symbol: interval.low > 0 ? "circle" : "emptyCircle", symbolSize: 11, data: [[interval.estimate, y]],
          label: { show: true, position: "top", formatter: () => interval.estimate.toFixed(2) + (interval.low > 0 ? "" : ", unbounded") } },
        ...(interval.low > 0 ? [whisker(side.name, colorOf(side), [[interval.low, y], [interval.high, y]], false)] : []),
      ]),
      { type: "scatter", data: [], markLine: { silent: true, symbol: "none", data: guides, lineStyle: { color: GREY }, label: { position: "start", formatter: "{b}", color: GREY } } },
    ],
  }, 76 + height, true);
}

drawInEveryTheme(() => {
  if (reference.seconds.length === 0) return say("Rounds", "No round was completed.");
  drawAnswer();
  draw("Each round's ratio", "A change in the machine's speed cancels out here. On the dashed line the sides are equal.", {
    legend: { ...legend, data: others.map((side) => side.name) },
    xAxis: rounds(),
    yAxis: yAxisOf(ratioName, { scale: true }),
    series: [dashed("equal", GREY, byRound(reference.ratios)), ...others.map((side) => ({ type: "scatter", name: side.name, color: colorOf(side), symbolSize: side.ratios.length > 100 ? 3 : 7, data: byRound(side.ratios) }))],
  });
  draw("Each run's computing time", "These are the times as measured, so they rise and fall with the machine's load.", {
    legend,
    xAxis: rounds(),
    yAxis: yAxisOf("seconds"),
    series: sides.map((side) => ({ type: "line", name: side.name, color: colorOf(side), symbolSize: 5, data: byRound(side.seconds) })),
  });
});
