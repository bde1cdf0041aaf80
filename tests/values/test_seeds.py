from vibscan.values.seeds import generator


def test_a_stream_depends_on_the_seed_and_on_each_part_of_the_identity():
    items = [(1, "a", "b"), (2, "a", "b"), (1, "b", "a"), (1, "ab"), (1, "a")]
    draws = [generator(*item).random() for item in items]
    assert len(set(draws)) == len(items)
    assert [generator(*item).random() for item in reversed(items)] == draws[::-1]
