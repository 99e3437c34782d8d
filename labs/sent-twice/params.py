from typing import Literal

from statelab import Only, Params, setting

EMAILS = ("receipt", "ticket", "survey")


class EmailParams(Params):
    design: Literal["checkpoint_after", "checkpoint_before", "idempotency_key"] = setting(
        "checkpoint_after",
        "Design",
        "How the agent records what it has sent.",
        choices={"checkpoint_after": "Send, then save", "checkpoint_before": "Save, then send"},
        meanings={
            "checkpoint_after": "The checkpoint records an email after it is sent.",
            "checkpoint_before": "The checkpoint records an email before it is sent.",
            "idempotency_key": "Send, then save. The mail service drops a key that it knows.",
        },
    )
    key: Literal["per_email", "per_attempt"] = setting(
        "per_email",
        "One key for each",
        "The key comes from the order's number, or from the id of the model's call.",
        choices={"per_email": "Email", "per_attempt": "Attempt"},
        only=Only(lambda params: params.design == "idempotency_key", "This design sends no key."),
    )
    draft: Literal["fixed", "rewritten", "saved"] = setting(
        "fixed",
        "The draft is",
        "The mail service refuses a known key that comes with another text.",
        choices={"fixed": "Always the same", "rewritten": "New each time", "saved": "Saved first"},
        only=Only(
            lambda params: (params.design, params.key) == ("idempotency_key", "per_email"),
            "The text matters only if a key is sent again.",
        ),
    )
    interrupt: Literal["never", "after_send", "before_send"] = setting(
        "never",
        "Interrupt",
        help="Stop to ask a person about each email, and then resume.",
        only=Only(
            lambda params: params.design == "checkpoint_after",
            "Only “Send, then save” stops to ask.",
        ),
    )
    emails: int = setting(1, "Emails to send", between=(1, len(EMAILS)))
    crashes: int = setting(1, "Crashes, at most", between=(0, 3))
