"""A page or a lesson as one HTML file that needs no server: the page's own scripts, and replies computed beforehand."""
