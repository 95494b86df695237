"""What a notebook shows."""

import pandas as pd

import linkdb

HOSTILE = "<img src=x onerror=alert(1)>"


def test_results_show_as_html_with_a_bar_for_each_field_and_text_stays_text(shared_people, open_page, tmp_path):
    left, right = (
        pd.DataFrame(rows).rename(columns={"code": HOSTILE}) for rows in (shared_people.left, shared_people.right)
    )
    run = linkdb.link(left, right)
    explained = run.explain(1)
    shown = {"run": run, "summary": run.summary, "profile": linkdb.profile(left, right), "pair": explained}
    (file := tmp_path / "page.html").write_text(
        "".join(f"<div id={id}>{each._repr_html_()}</div>" for id, each in shown.items())
    )
    page = open_page(file)
    assert all(HOSTILE in page.inner_text(f"#{id}") for id in shown) and not page.locator("img").count()
    assert "30 (85.7% of the left records)" in page.inner_text("#summary")
    assert [page.locator(f"#{id} nobr").count() for id in ("run", "profile")] == [4, 4]

    widths = [bar.bounding_box()["width"] for bar in page.locator("#pair nobr span:last-child").all()]
    scale = max(widths) / max(field.weight for field in explained.fields)
    assert all(abs(width - scale * field.weight) <= 1 for width, field in zip(widths, explained.fields, strict=True))
