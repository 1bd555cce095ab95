"""Why a matrix has no solution, and what is worth knowing about one that has."""

from dlx.explain.inquiry import Inquiry
from dlx.explain.matrix import matrix_facts, proof_of_shortage, report_on_matrix, starved_item
from dlx.explain.report import MOST_LISTED, ONE_CLASS, Report

__all__ = [
    "MOST_LISTED",
    "ONE_CLASS",
    "Inquiry",
    "Report",
    "matrix_facts",
    "proof_of_shortage",
    "report_on_matrix",
    "starved_item",
]
