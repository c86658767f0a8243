"""What each route takes, and how the audit log counts it."""

from dataclasses import dataclass
from typing import Literal

from slidesage_backend.audit.tables import Action
from slidesage_backend.sharing.tables import Role


@dataclass(frozen=True)
class Rule:
    needs: Role | Literal["administrator"]
    """A role is that in the cohort of the address, where it has one."""
    action: Action | None


_VIEW, _EXPORT = Rule("viewer", "viewed"), Rule("viewer", "exported")
_CHANGE, _DELETE = Rule("editor", "changed"), Rule("editor", "deleted")
_TRANSFER = Rule("editor", None)
"""An upload is recorded once, when it begins."""
_PREPARE = Rule("editor", "viewed")
_ADMINISTER = Rule("administrator", "changed")

_BY_METHOD = {"GET": _VIEW, "DELETE": _DELETE}
_BY_NAME = {
    **dict.fromkeys(("gallery_among", "find_nearest", "preview_limit", "preview_study", "list_passed_over"), _VIEW),
    **dict.fromkeys(("download", "download_of_study", "download_fusion_file", "download_measured"), _EXPORT),
    **dict.fromkeys(("download_handcrafted_table", "download_segmenter", "export_regions", "keep_model"), _EXPORT),
    **dict.fromkeys(("preview_outcomes", "preview_analysis", "preview_fusion", "plan_uploads"), _PREPARE),
    **dict.fromkeys(("get_upload_offset", "append_to_upload"), _TRANSFER),
    **dict.fromkeys(("store_token", "forget_token", "add_encoder_folder", "hand_over"), _ADMINISTER),
    "export_dictionary": _EXPORT,
    "remove_slides": _DELETE,
    **dict.fromkeys(("delete_cohort", "purge_patient"), Rule("owner", "deleted")),
    "preview_purge": Rule("owner", "viewed"),
    # These record themselves, since only they know whom or what it concerns.
    **dict.fromkeys(("restore_from_bin", "delete_from_bin", "empty_bin"), Rule("viewer", None)),
    **dict.fromkeys(("get_thumbnail", "get_mask", "get_contact_print"), Rule("viewer", None)),
    "create_cohort": Rule("viewer", None),
    "open_example": Rule("viewer", None),
    "leave_cohort": Rule("viewer", None),
    "set_member": Rule("owner", None),
    "remove_member": Rule("owner", None),
    "list_cohorts_log": Rule("owner", None),
    "download_cohorts_log": Rule("owner", "exported"),
    "list_log": Rule("administrator", None),
    "download_log": Rule("administrator", "exported"),
}


def rule_for(route_name: str, method: str) -> Rule:
    return _BY_NAME.get(route_name) or _BY_METHOD.get(method, _CHANGE)
