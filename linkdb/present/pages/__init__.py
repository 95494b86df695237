"""The HTML templates of the report and of the review page."""
