"""Browser profiles that are cleared and lent again, since compiling Plotly's script is half the time of a visit."""

from urllib.parse import urlsplit

ONE_PROCESS_PER_SITE = "--process-per-site"
"""With this flag a profile's tabs share the process that has compiled the scripts."""


class Profiles:
    """Stands in for a browser. Each profile has one tab that stays open, and keeps its process alive."""

    def __init__(self, browser, origin):
        self.browser, self.origin = browser, origin
        self._free, self._options = [], {}

    def new_context(self, **options):
        for context in self._free:
            if self._options[context] == options:
                self._free.remove(context)
                return context
        context = self.browser.new_context(**options)
        context.new_page().goto(f"{self.origin}/healthz")
        self._options[context] = options
        return context

    def give_back(self, context, address):
        """Close the visitor's tabs, and delete what they stored for the site of this address."""
        kept, *others = context.pages
        for tab in others:
            tab.close()
        site, session = urlsplit(address), context.new_cdp_session(kept)
        session.send("Storage.clearDataForOrigin", {"origin": f"{site.scheme}://{site.netloc}", "storageTypes": "all"})
        session.detach()
        self._free.append(context)
