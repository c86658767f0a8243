from slidesage_backend.analyses.status import Stage
from slidesage_backend.analyses.tables import AnalysisState
from slidesage_backend.schema import Output


class RunOut(Output):
    state: AnalysisState
    error: str | None
    stages: list[Stage]
    """Empty before it starts, and once it is done."""
    result_key: str | None
    """Null until there are results. It changes when they do."""
    out_of_date: bool
    """The results are of other inputs or settings than the present ones. Start again to update them."""
