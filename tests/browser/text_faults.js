// What is wrong with the words in a drawn plot, read from its SVG alone.
(root) => {
  const frame = root.getBoundingClientRect();
  const texts = [...root.querySelectorAll("text")].filter((text) => text.getBoundingClientRect().width);
  // A line of text has some blank room above and below its letters.
  const boxOf = (text) => {
    const { left, right, top, bottom } = text.getBoundingClientRect();
    return { left: left + 1.5, right: right - 1.5, top: top + 1.5, bottom: bottom - 1.5 };
  };
  const meet = (one, other) =>
    one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
  const points = [...root.querySelectorAll(".scatterlayer .js-line")]
    .flatMap((path) => {
      if (!parseFloat(path.style.strokeWidth)) return [];
      const [length, matrix] = [Math.min(path.getTotalLength(), 3000), path.getScreenCTM()];
      return Array.from({ length: length / 4 }, (_, step) => path.getPointAtLength(4 * step).matrixTransform(matrix));
    })
    .filter(({ y }) => y >= root.querySelector(".gridlayer").getBoundingClientRect().top); // the rest is clipped
  const faults = [];
  for (const text of texts) {
    const [box, words] = [boxOf(text), text.textContent];
    if (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom)
      faults.push(`${words} is cut`);
    if (text.closest(".annotation, .g-gtitle, .legend")) {
      for (const other of texts)
        if (other !== text && meet(box, boxOf(other))) faults.push(`${words} meets ${other.textContent}`);
    }
    const isBare = text.closest(".annotation")?.querySelector(".bg").style.fillOpacity === "0";
    if (isBare && points.some(({ x, y }) => meet(box, { left: x, right: x, top: y, bottom: y })))
      faults.push(`${words} lies across a curve`);
  }
  return faults;
};
