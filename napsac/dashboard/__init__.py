"""`napsac status --html`: the whole memory at a glance, as one page that makes no request."""

from napsac.dashboard.page import write_dashboard

__all__ = ["write_dashboard"]
