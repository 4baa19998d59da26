"""What a lesson shows can be read whole, on a laptop, on a phone and on paper."""

from playwright.sync_api import expect


def test_on_a_phone_the_ranking_follows_the_answer_that_reveals_it(visit):
    student = visit("/lessons#view.lesson=11-judging&view.step=5", phone=True).click("None")
    expect(student.page.locator("#plot-ranking tbody tr").first).to_be_in_viewport(ratio=0.99, timeout=60_000)
    expect(student.page.locator("#verdict")).to_be_in_viewport()


def test_the_menu_of_rules_has_room_for_their_names(visit):
    menu = visit("/lessons#view.lesson=0-k-means&view.step=4").page.get_by_role("combobox", name="Rule")
    width = menu.bounding_box()["width"]
    menu.evaluate("(menu) => Object.assign(menu.style, { flex: 'none', width: 'auto', fieldSizing: 'content' })")
    assert menu.bounding_box()["width"] <= width


def test_a_key_gives_the_ranking_its_whole_width(visit):
    page = visit("/lessons#view.lesson=11-judging&view.reading=key").page
    card = page.locator('[data-plot="step5-ranking"]')
    card.scroll_into_view_if_needed()
    expect(card.locator("tbody tr")).to_have_count(5, timeout=60_000)
    assert card.evaluate("(card) => card.offsetWidth === card.parentElement.offsetWidth")


def test_the_key_names_dead_prototypes_only_at_the_end(visit):
    student = visit("/lessons#view.lesson=10-without-labels&view.step=3")
    plot = student.page.locator("#plot-points")
    expect(plot).to_contain_text("trail")
    expect(plot).not_to_contain_text("dead")
    student.page.get_by_role("slider").first.press("End")
    expect(plot).to_contain_text("dead: wins no point")


def test_a_plan_fits_a_phone_and_leads_to_its_steps(visit):
    teacher = visit("/lessons#view.reading=teachers", phone=True)
    assert teacher.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    teacher.click("a rare class", "link")
    expect(teacher.page.locator(".guide h2")).to_have_text("A rare class")
