from baca_gui import read_corpus
from tests.project.test_conditions import tickets, wanted
from tests.ui.driving import go_to, open_corpus, train, visible_text, wait_until_idle
from tests.ui.pages.rules.gestures import go_to_table, write_rule

RULE = "tier = gold AND amount > 500 AND subject: urgent AND /stolen/"


def test_a_rule_on_columns_is_written_and_explained(window, tmp_path):
    tickets().to_csv(tmp_path / "tickets.csv", index=False)
    open_corpus(
        window, read_corpus(tmp_path / "tickets.csv", text_columns=("subject", "body"), label_column="label")
    )
    train(window)
    write_rule(go_to_table(window), RULE, "Delivery", always=True)
    wait_until_idle(window)
    window.session.explain(wanted("Cards")[0])
    page = go_to(window, "Explain")
    assert page.explanation.ledger[0].rule == RULE and page.explanation.label == "Delivery"
    window.session.explain("Urgent: my card was stolen")
    wait_until_idle(window)
    assert page.explanation.label == "Cards" and "tier: empty" in visible_text(page)
