"""The report, and the page of a profile. Charts and sentences see only what `release` lets out."""

from linkdb.present.report.pages import profile_page, report_page

__all__ = ["profile_page", "report_page"]
