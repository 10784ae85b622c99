// Drawing on a canvas, in CSS pixels and in the style sheet's colours.

// Looking a colour up makes the browser work out the page's styles.
const colours = new Map();
addEventListener("themechange", () => colours.clear());

export class Pen {
  /** It clears the canvas. */
  constructor(canvas) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const size = [width, height].map((pixels) => Math.round(pixels * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    Object.assign(context, { textBaseline: "middle", lineJoin: "round" });
    Object.assign(this, { canvas, context, width, height, family: getComputedStyle(canvas).fontFamily });
  }

  /** A custom property is resolved to light or dark only where it is used as a colour. */
  colour(name) {
    if (!colours.has(name)) {
      this.canvas.style.color = `var(--${name})`;
      colours.set(name, getComputedStyle(this.canvas).color);
    }
    return colours.get(name);
  }

  box(x, y, width, height, colour, alpha = 1, radius = 0) {
    const { context } = this;
    Object.assign(context, { fillStyle: this.colour(colour), globalAlpha: alpha });
    if (radius) {
      context.beginPath();
      context.roundRect(x, y, width, height, radius);
      context.fill();
    } else context.fillRect(x, y, width, height);
    context.globalAlpha = 1;
  }

  measure(text, weight = 400) {
    this.context.font = `${weight} 11px ${this.family}`;
    return this.context.measureText(text).width;
  }

  text(text, x, y, colour, align = "left", weight = 400) {
    Object.assign(this.context, {
      fillStyle: this.colour(colour),
      textAlign: align,
      font: `${weight} 11px ${this.family}`,
    });
    this.context.fillText(text, x, y);
  }

  within(x, y, width, height, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    draw();
    this.context.restore();
  }

  /** `columns` are `[x, low, high]`, with NaN at gaps. Where low and high agree it is a line. */
  envelope(columns, y, colour, thickness) {
    const { context } = this;
    Object.assign(context, { fillStyle: this.colour(colour), strokeStyle: this.colour(colour), lineWidth: thickness });
    for (let start = 0, stop = 0; start < columns.length; start = ++stop) {
      while (stop < columns.length && Number.isFinite(columns[stop][1])) stop++;
      const run = columns.slice(start, stop);
      if (run.length === 1) context.fillRect(run[0][0] - 1, y(run[0][2]) - 1, 2, y(run[0][1]) - y(run[0][2]) + 2);
      context.beginPath();
      for (const [x, , high] of run) context.lineTo(x, y(high));
      if (run.some(([, low, high]) => low < high)) {
        for (const [x, low] of run.reverse()) context.lineTo(x, y(low));
        context.closePath();
        context.globalAlpha = 0.6;
        context.fill();
        context.globalAlpha = 1;
      }
      context.stroke();
    }
  }
}

/** Collects values into `columns` for an envelope: one for each pixel, or for each value if they are few. */
export class Columns {
  columns = [];
  low = Infinity;
  high = -Infinity;

  constructor(merging) {
    this.merging = merging;
  }

  add(x, low, high) {
    if (!Number.isFinite(low)) low = high = NaN;
    if (low < this.low) this.low = low;
    if (high > this.high) this.high = high;
    const last = this.columns.at(-1);
    if (this.merging) x = Math.floor(x) + 0.5;
    if (last?.[0] !== x) return void this.columns.push([x, low, high]);
    if (low < last[1] || Number.isNaN(last[1])) last[1] = low;
    if (high > last[2] || Number.isNaN(last[2])) last[2] = high;
  }
}
