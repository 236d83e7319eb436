from identifinder.support.terminal import table


def test_a_table_lines_up_wide_letters_and_changes_no_cell():
    rows = [["東京", "1e5"], ["e\u0301\x1b[0m", "007"], ["a\nb", ""]]
    assert table(["name", "n"], rows).splitlines() == [
        "name        n",
        "東京      1e5",
        "e\u0301\\x1b[0m  007",
        "a b",
    ]
