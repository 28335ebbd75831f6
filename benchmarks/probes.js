// Timers that run inside the page, so that the driver's own delays are not counted.

window.probes = {
  // Milliseconds from the next `event` until `read()` changes and that frame is painted.
  until(event, read) {
    const before = read();
    this.result = new Promise((resolve) => {
      addEventListener(event, () => {
        const began = performance.now();
        const check = () => (read() === before && performance.now() - began < 5000 ? requestAnimationFrame(check) : setTimeout(() => resolve(performance.now() - began)));
        check();
      }, { once: true, capture: true });
    });
  },
  // Milliseconds from the next click until the script has ended and the page's last change is painted.
  view() {
    const app = document.querySelector("[data-testid=stApp]");
    this.result = new Promise((resolve) => {
      addEventListener("click", () => {
        const began = performance.now();
        let [last, ran, unpainted] = [began, false, 0];
        const changes = new MutationObserver((records) => {
          // A table adds its text for screen readers 300 ms after it has been painted.
          if (records.every(({ target }) => target.closest("canvas"))) return;
          [ran, unpainted] = [true, unpainted + 1];
          requestAnimationFrame(() => setTimeout(() => ([last, unpainted] = [performance.now(), unpainted - 1])));
        });
        changes.observe(document.querySelector("[data-testid=stMain]"), { childList: true, subtree: true });
        const timer = setInterval(() => {
          if (!ran || unpainted || app.dataset.testScriptState !== "notRunning" || performance.now() - last < 700) return;
          clearInterval(timer);
          changes.disconnect();
          resolve(last - began);
        }, 20);
      }, { once: true, capture: true });
    });
  },
  plot: () => [...document.querySelectorAll(".js-plotly-plot .point")].map((dot) => dot.getAttribute("transform")).join(),
  // The pixels of the table's first row. While it is blank, the new table has not come yet.
  table() {
    const canvas = document.querySelector("[data-testid=stDataFrame] canvas");
    const row = canvas?.getContext("2d").getImageData(0, 52, canvas.width, 1).data;
    return (probes.last = row && new Set(row).size > 20 ? row.join() : probes.last);
  },

  // Frames a second while the pressed limit is moved in every frame.
  drag(element, x, y, frames = 120) {
    const began = performance.now();
    return new Promise((resolve) => {
      const step = (at) => {
        if (at === frames) return resolve((1000 * frames) / (performance.now() - began));
        element.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX: x + 150 * Math.sin(at / 10), clientY: y }));
        requestAnimationFrame(() => step(at + 1));
      };
      step(0);
    });
  },
};
