"use strict";

// What a chart needs wherever it is drawn. browser.js puts it on a page, and export.js into a file.
const GREY = "#8a94a0";
const CROSS = "path://M2 0L5 3L8 0L10 2L7 5L10 8L8 10L5 7L2 10L0 8L3 5L0 2Z";
const LINE = 16;
let PAPER, COLORS, ALARM;

const rounded = (value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value);

function setPalette(dark, paper) {
  PAPER = paper;
  // No series gets a colour that could be taken for ALARM.
  COLORS = [dark ? "#3d9be0" : "#0072b2", "#009e73", "#9678c4", "#56b4e9", "#a8842a", dark ? "#c5ced8" : "#3d4852", "#9acd32", "#e6b800"];
  ALARM = dark ? "#ff6b70" : "#c0262d";
}

// The margins are fixed, since a file is drawn without knowing its reader's font.
function withDefaults(option) {
  return {
    animation: false,
    backgroundColor: PAPER,
    ...option,
    grid: { left: 76, right: 40, top: 14, bottom: 48, ...option.grid },
    // The chart library would drop a point that rounding puts just past the end of its axis.
    series: option.series.map((series) => ({ clip: false, ...series })),
    // Not HTML, so that labels and host names stay text.
    tooltip: { renderMode: "richText", confine: true, valueFormatter: rounded, ...option.tooltip },
  };
}

// Leaves room for a font that is a fifth wider, and for one whose signs are as wide as its letters.
const widthOf = (text) => Math.max(7.6 * text.length, 1.2 * echarts.format.getTextRect(text, "12px sans-serif").width);
const heightOf = (text) => LINE * text.split("\n").length;
const greatest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

// Breaks after a space, a dot, a slash or a dash, and within a word only if that is too long.
function wrap(text, width) {
  const pieces = text.match(/[^ ./-]*[ ./-]*/g).flatMap((piece) => (widthOf(piece) > width ? Array.from(piece) : [piece]));
  const lines = [""];
  pieces.forEach((piece) => {
    if (widthOf(lines[lines.length - 1] + piece) > width) lines.push("");
    lines[lines.length - 1] += piece;
  });
  return lines.map((line) => line.trim()).join("\n");
}

// Returns an axis that gives each name in full, with the margin and the height that it needs.
function rowsOf(names, leastHeight) {
  const labels = names.map((name) => name.split("\n").map((line) => wrap(line, isNarrow() ? 134 : 330)).join("\n"));
  return {
    axis: { type: "category", position: "left", inverse: true, data: labels, axisLine: { onZero: false }, axisLabel: { interval: 0, lineHeight: LINE } },
    left: 14 + greatest(labels.flatMap((label) => label.split("\n")).map(widthOf)),
    height: names.length * Math.max(leastHeight, 6 + greatest(labels.map(heightOf))),
  };
}

// The chart library writes a label into the file as it is, so a host's name could become markup.
function escapeTexts(node) {
  if (node.tag === "text") node.text = String(node.text).replace(/[&<>]/g, (letter) => `&#${letter.charCodeAt(0)};`);
  (node.children ?? []).forEach(escapeTexts);
  return node;
}

const legendNames = ({ legend, series }) => (legend?.show ? legend.data ?? series.map((one) => one.name) : []);
const colorOfSeries = ({ series }, name) => series.find((one) => one.name === name)?.color;

// Returns a chart as a file, under some lines of text and its legend. Each has a line of its own,
// so that none can run into another.
function standAlone(lines, option, theme, width, height) {
  let top = 8;
  const graphic = [];
  const write = (text, x, style) => {
    const wrapped = wrap(text, (width - x) / (style?.fontWeight ? 1.2 : 1));
    graphic.push({ type: "text", x, y: top, style: { text: wrapped, lineHeight: LINE, fill: theme ? "#e3e8ee" : "#1c2530", ...style } });
    top += heightOf(wrapped) + 2;
  };
  lines.forEach((line, i) => write(line, 12, i === 0 ? { fontWeight: "bold" } : {}));
  legendNames(option).forEach((name) => {
    graphic.push({ type: "rect", shape: { x: 76, y: top + 3, width: 10, height: 10 }, style: { fill: colorOfSeries(option, name) } });
    write(name, 92);
  });
  const chart = echarts.init(null, theme, { renderer: "svg", ssr: true, width, height: height + top });
  chart.setOption({
    ...option,
    graphic,
    grid: { ...option.grid, top: option.grid.top + top },
    legend: { show: false },
    visualMap: option.visualMap?.map((map) => ({ ...map, top })),
  });
  const painter = chart.getZr().painter;
  const render = painter.renderToVNode;
  painter.renderToVNode = (settings) => escapeTexts(render.call(painter, settings));
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}

function xAxisOf(name, more) {
  return { type: "value", name, nameGap: 28, nameLocation: "middle", ...more, axisLabel: { hideOverlap: true, ...more?.axisLabel } };
}

function yAxisOf(name, more) {
  return xAxisOf(name, { nameGap: 56, ...more });
}

function dashed(name, color, points) {
  return { type: "line", name, color, data: points, symbol: "none", lineStyle: { type: "dashed", width: 1.5 } };
}

// A bar between two points, with a cap at each end.
function whisker(name, color, ends, upright) {
  return { type: "line", name, color, data: ends, symbol: "rect", symbolSize: upright ? [12, 2] : [2, 12], lineStyle: { width: 2 } };
}
