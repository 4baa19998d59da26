"""`make tour`: records the README's animation from the running dashboard."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Locator, sync_playwright

from tests.driver import Visitor, launch
from tests.support import Server

ANIMATION = Path(__file__).with_name("tour.gif")
_FRAME_MS, _REST_MS = 90, 1100
_THUMB_PX = 16


class Recording:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor, self.frames, self.durations = visitor, list[Image.Image](), list[int]()

    def shoot(self, x: float, y: float) -> None:
        """A screenshot has no pointer, so a ring is drawn in its place."""
        frame = Image.open(io.BytesIO(self.visitor.settle().page.screenshot())).convert("RGB")
        ImageDraw.Draw(frame, "RGBA").ellipse((x - 18, y - 18, x + 18, y + 18), (213, 94, 0, 60), (213, 94, 0), 2)
        self.frames.append(frame)
        self.durations.append(_FRAME_MS)

    def drag(self, slider: Locator, *stops: float, steps: int = 14) -> None:
        """Through these fractions of the slider's length."""
        slider.scroll_into_view_if_needed()
        area, mouse = slider.bounding_box(), self.visitor.page.mouse
        shares = np.interp(np.linspace(0, 1, steps * (len(stops) - 1)), np.linspace(0, 1, len(stops)), stops)
        for index, share in enumerate(shares):
            x, y = area["x"] + _THUMB_PX / 2 + share * (area["width"] - _THUMB_PX), area["y"] + area["height"] / 2
            mouse.move(x, y)
            if not index:
                mouse.down()
            self.shoot(x, y)
        mouse.up()
        self.durations[-1] = _REST_MS

    def save(self) -> None:
        # With one palette for all frames, each holds only what has changed.
        samples = np.vstack(self.frames[:: len(self.frames) // 8])
        palette = Image.fromarray(samples).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(ANIMATION, save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), server.url).open("/playground").resize(1280, 790)
        recording = Recording(visitor)
        visitor.page.locator(".intro button").click()
        recording.drag(visitor.settle().page.locator("#scrub"), 0, 0.5, 1, steps=8)
        recording.drag(visitor.open("/#view.tab=order").slider("Window δ"), 0.6, 0.85, 0.25, 0.6, steps=10)
        visitor.choose("Preset", "Which features matter")
        recording.drag(visitor.slider("Learn the metric ρ"), 0, 0.7, steps=12)
        recording.drag(visitor.page.locator("#scrub"), 0, 0.15, 1, steps=6)
        visitor.choose("Preset", "A drift sets in")
        recording.drag(visitor.slider("Learning rate η"), 0.3, 0.85, steps=12)
        visitor.open("/equilibrium")
        recording.drag(visitor.slider("Training set α̃"), 0.33, 0.75, steps=18)
        recording.save()


if __name__ == "__main__":
    main()
