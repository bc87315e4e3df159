"use strict";

// No series gets a colour that could be taken for ALARM.
const DARK = matchMedia("(prefers-color-scheme: dark)").matches;
const PAPER = getComputedStyle(document.body).backgroundColor;
const COLORS = [DARK ? "#3d9be0" : "#0072b2", "#009e73", "#9678c4", "#56b4e9", "#a8842a", DARK ? "#c5ced8" : "#3d4852", "#9acd32", "#e6b800"];
const ALARM = DARK ? "#ff6b70" : "#c0262d";
const GREY = "#8a94a0";

const data = JSON.parse(document.getElementById("data").textContent);
const rounded = (value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value);

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function draw(title, caption, option, height = 260) {
  const figure = add(document.getElementById("charts"), "figure");
  add(figure, "h3", title);
  const canvas = add(figure, "div");
  const footnote = add(figure, "p", caption);
  canvas.style.height = height + "px";
  const chart = echarts.init(canvas, DARK ? "dark" : null, { renderer: "svg" });
  chart.setOption({
    animation: false,
    backgroundColor: PAPER,
    // Not HTML, so that labels and host names stay text.
    tooltip: { renderMode: "richText", confine: true, valueFormatter: rounded },
    grid: { left: 24, right: 20, top: option.legend?.show ? 34 : 14, bottom: 26, containLabel: true },
    ...option,
  });
  new ResizeObserver(() => chart.resize()).observe(canvas);
  add(footnote, "button", "SVG").onclick = () => save(title + ".svg", chart.getDataURL());
  add(footnote, "button", "PNG").onclick = async () => save(title + ".png", await toPng(chart));
}

// A chart with nothing to show gives way to a sentence.
function say(title, sentence) {
  const figure = add(document.getElementById("charts"), "section");
  add(figure, "h3", title);
  add(figure, "p", sentence);
}

function save(name, url) {
  Object.assign(document.createElement("a"), { download: name, href: url }).click();
}

async function toPng(chart) {
  const image = new Image();
  await new Promise((onload) => Object.assign(image, { onload, src: chart.getDataURL() }));
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * chart.getWidth(), height: 3 * chart.getHeight() });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

function axis(name, nameGap, more) {
  return { type: "value", name, nameGap, nameLocation: "middle", ...more };
}

function dashed(name, color, points) {
  return { type: "line", name, color, data: points, symbol: "none", lineStyle: { type: "dashed", width: 1.5 } };
}

// "980 M/s" sorts below "1.20 G/s", and an empty cell last.
function compareCells(a, b) {
  const size = (text) => {
    const [, digits, prefix] = /^(?:[a-z]+ )?([\d.]+)(?: ([kMGTPE])B?\b|%| B?\/s|$)/.exec(text) ?? [];
    return digits * 1000 ** (prefix ? "kMGTPE".indexOf(prefix) + 1 : 0);
  };
  return (a === "") - (b === "") || size(a) - size(b) || a.localeCompare(b, "en", { numeric: true });
}

for (const heading of document.querySelectorAll("th")) {
  const sort = () => {
    const [top, ...rows] = heading.closest("table").rows;
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const cell = (row) => row.cells[heading.cellIndex].textContent;
    for (const other of top.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    top.after(...rows.sort((a, b) => sign * compareCells(cell(a), cell(b))));
  };
  heading.tabIndex = 0;
  heading.onclick = sort;
  heading.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      sort();
    }
  };
}

