"""`make image-test` is seldom run, so its walk through the pages is tried here on an ordinary server."""

import pytest

from tests.deployment.image import visit_every_page


@pytest.mark.slow
def test_the_walk_that_checks_the_image_fits_the_pages(visit):
    visitor = visit("/")
    visit_every_page(visitor)
    assert visitor.page.title().startswith("Playground")
