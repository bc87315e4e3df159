// Takes the place of browser.js where there is no browser, and gathers each chart as SVG.
const data = JSON.parse(dataAsJson);
const drawn = [];
const isNarrow = () => false;

// The chart library sets timers for animations, of which a file has none.
function setTimeout() {}
function clearTimeout() {}

function drawInEveryTheme(drawAll) {
  setPalette(false, "#fff");
  drawAll();
}

// A paper sets its own caption, and shrinks the picture to a column.
function draw(title, caption, option, height = 340, wide = false) {
  drawn.push({ title, svg: standAlone([], withDefaults(option), null, wide ? 680 : 520, height) });
}
