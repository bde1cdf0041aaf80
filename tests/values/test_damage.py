from vibscan.values.damage import INTACT, Damage


def test_equal_states_are_equal_whatever_their_order_and_zeros():
    assert Damage.of({7: 0.6, 4: 0, 2: 0.3}) == Damage(((2, 0.3), (7, 0.6)))
    assert Damage.of({7: 0.6, 2: 0.3}).groups == (2, 7)
    assert Damage.of({3: 0.0}) == INTACT
