"""The pages. `web/site.py` lists them."""
