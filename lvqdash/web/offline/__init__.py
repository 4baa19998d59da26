"""A page or a lesson as one HTML file that needs no server: the page's own scripts, and replies computed beforehand.

The *subject* is the page or lesson that is saved. It has *scenes*: the page itself, or each step and text of the
lesson. In a scene up to two controls work, and each has a few *positions*. A *state* is a scene with each of these
controls at one position. The file holds a state's reply in each *look*, which is a theme at a size of screen.
"""
