"""Showing the search on the page: one search step by step, and the methods side by side."""

from puzzles.checks import one_of, text
from puzzles.render import vector
from puzzles.showing import chart, comparing, page
from puzzles.showing.tracing import SEARCHES, USUAL_STEPS, Trace
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.sources import subject_of
from puzzles.web.wording import for_the_page


def trace(job: Job) -> Json:
    """The page that `dlx trace` writes, for that `engine`."""
    engine = one_of(job.request.get("engine"), SEARCHES)
    recorded = Trace(subject_of(job), USUAL_STEPS, {**job.settings, "engine": engine})
    return {"html": page.html(recorded, f"{_title(job)}, by {SEARCHES[engine]}")}


def compare(job: Job) -> Json:
    """The table and the chart of `dlx compare`. Both grow with each method that has had its turn."""
    rows: list[comparing.Row] = []
    settings = {**job.settings, "time_limit": min(comparing.SECONDS_FOR_EACH, job.limits.seconds)}
    for row in comparing.rows(subject_of(job), None, settings):
        rows.append(row)
        job.so_far = {
            "table": [chart.HEADINGS, *(chart.cells(each, rows[0]) for each in rows)],
            "chart": vector.svg(chart.chart(rows, _title(job)), "The times and nodes of each method"),
            "warnings": list(map(for_the_page, job.warnings)),
        }
    return job.so_far or {}


def _title(job: Job) -> str:
    return text(job.request.get("title") or "A puzzle")


ACTIONS: dict[str, Action] = {"trace": trace, "compare": compare}
