from conformal_shift.datasets import load_airfoil


def test_airfoil_is_raw_and_carries_its_credit():
    X, y = load_airfoil(return_X_y=True)
    assert list(X) == ["frequency", "angle", "chord", "velocity", "thickness"]
    assert [*X.iloc[0], y.iloc[0]] == [800, 0, 0.3048, 71.3, 0.00266337, 126.201]
    whole = load_airfoil()
    assert whole.frame.equals(whole.data.join(whole.target))
    assert whole.data.equals(X)
    assert "Marcolini" in whole.DESCR
