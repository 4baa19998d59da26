"""How input is declared and checked. Rules, scenarios, views and content files are all built from this."""
