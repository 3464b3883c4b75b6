"""Short side questions to the model, answered in JSON. The rules stand in whenever one fails."""

from typing import Any

from travel_agent.advisor.prompt import build_prompt, prompt_text
from travel_agent.llm.errors import ModelError
from travel_agent.llm.text_protocol import parse_json_object
from travel_agent.task.agenda import MAX_MODEL_CALLS
from travel_agent.task.turn import Turn


async def ask_side_question(turn: Turn, name: str, text: str, **values: object) -> dict[str, Any] | None:
    model = turn.services.model
    if model is None or turn.agenda.failed or turn.agenda.model_calls >= MAX_MODEL_CALLS:
        return None

    def system(summary: str) -> str:
        return f"{prompt_text(turn, name, **values)}\n\nThe user's stored preferences:\n{summary}"

    try:
        messages = build_prompt(turn, system, {}, [{"role": "user", "content": text}], budget=model.prompt_tokens)
        turn.agenda.model_calls += 1
        return parse_json_object((await model.complete(messages)).text)
    except ModelError as error:
        if name in ("reflect", "ideas"):  # The answer waits on these, and must not wait out a second timeout.
            turn.give_up_on_model(error.message)
        return None
