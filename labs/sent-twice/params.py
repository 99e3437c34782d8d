from typing import Literal

from statelab import Only, Params, setting

EMAILS = ("receipt", "ticket", "survey")


class EmailParams(Params):
    design: Literal["checkpoint_after", "checkpoint_before", "idempotency_key"] = setting(
        "checkpoint_after",
        "Design",
        "How the agent records what it has sent.",
        meanings={
            "checkpoint_after": "Send the email, then record that it was sent.",
            "checkpoint_before": "Record that the email was sent, then send it.",
            "idempotency_key": "Send, then record. The mail service drops a key that it knows.",
        },
    )
    key: Literal["per_email", "per_attempt"] = setting(
        "per_email",
        "One key for each",
        "The key comes from the order's number, or from the id of the model's call.",
        choices={"per_email": "Email", "per_attempt": "Attempt"},
        only=Only(lambda params: params.design == "idempotency_key", "This design sends no key."),
    )
    interrupt: Literal["never", "after_send", "before_send"] = setting(
        "never",
        "Interrupt",
        help="Stop to ask a person about each email, and then resume.",
        only=Only(
            lambda params: params.design == "checkpoint_after",
            "Only “Checkpoint after” stops to ask.",
        ),
    )
    emails: int = setting(1, "Emails to send", between=(1, len(EMAILS)))
    crashes: int = setting(1, "Crashes, at most", between=(0, 3))
