"""Ways to add solutions up without keeping them: a count, or a count for each of many keys."""

from dlx.folds.fold import COUNT, Batch, ByGrade, Fold, KeyedFold

__all__ = ["COUNT", "Batch", "ByGrade", "Fold", "KeyedFold"]
