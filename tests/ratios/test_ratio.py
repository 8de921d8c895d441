import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from conformal_shift import ClassifierRatio, ForestRatio, diagnose_weights

rng = np.random.default_rng(0)
SOURCE, TARGET = rng.normal(0, 1, (20_000, 1)), rng.normal(1, 1, (5000, 1))


@pytest.mark.parametrize("cv", [None, 3])
def test_the_ratio_of_two_normals_whatever_the_sample_sizes(cv):
    x = np.linspace(-1, 2, 7)
    ratio = ClassifierRatio(cv=cv, random_state=0).fit(SOURCE, TARGET)
    assert_allclose(ratio.weights(x[:, None]), np.exp(x - 0.5), rtol=0.1)


def test_counts_give_the_exact_ratio_by_column_name():
    source = pd.DataFrame({"site": list("nnnnnnss"), "other": 0})
    target = pd.DataFrame({"other": 0, "site": list("nsss")}, index=[9, 9, 2, 0])
    by_site = make_column_transformer((OneHotEncoder(), ["site"]))
    ratio = ClassifierRatio(make_pipeline(by_site, DecisionTreeClassifier())).fit(source, target)
    assert_allclose(ratio.weights(target), [1 / 3, 3, 3, 3])
    with pytest.raises(ValueError, match="only one has"):
        ratio.weights(target[["site"]])


def test_cross_fitting_stops_a_classifier_memorising():
    source, target = SOURCE[:500], SOURCE[500:1000]

    def separability(cv):
        ratio = ClassifierRatio(KNeighborsClassifier(1), cv, 0.01, 0).fit(source, target)
        return diagnose_weights(ratio.weights(source), ratio.weights(target), 0.1).separability

    assert separability(None) == 1
    assert separability(5) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, pd.DataFrame, sparse.csr_matrix])
def test_a_seen_row_keeps_its_weight_in_any_company(form):
    ratio = ClassifierRatio(LogisticRegression(), cv=3, random_state=0)
    right = ratio.fit(SOURCE[:30], TARGET[:30]).weights(TARGET[:40])
    ratio.fit(form(SOURCE[:30]), form(TARGET[:30]))
    assert_allclose(ratio.weights(form(TARGET[[35, 4, 4, 0]])), right[[35, 4, 4, 0]], rtol=1e-6)


def test_rows_outside_the_source_weigh_infinity_unless_clipped():
    for clip, right in {None: [0, np.inf], 0.2: [0.25, 4]}.items():
        ratio = ClassifierRatio(DecisionTreeClassifier(), clip=clip).fit([[0]], [[1]])
        assert_allclose(ratio.weights([[0], [1]]), right)


def test_the_forest_follows_the_true_ratio_on_seen_rows_only():
    source, target = SOURCE[:2000], TARGET[:1000]
    ratio = ForestRatio(300, min_leaf=100, random_state=0).fit(source, target)
    assert np.median(np.abs(np.log(ratio.weights(target)) - (target[:, 0] - 0.5))) < 0.3
    assert_array_equal(ratio.weights(target[::-1]), ratio.weights(target)[::-1])
    with pytest.raises(ValueError, match="did not see"):
        ratio.weights([[0.123]])


@pytest.mark.parametrize(
    ("ratio", "message"),
    [
        (ClassifierRatio(clip=0.5), "clip"),
        (ClassifierRatio(cv=1), "cv"),
        (ClassifierRatio(cv=5), "cv=5 needs"),
        (ClassifierRatio(LinearSVC()), "predict_proba"),
        (ForestRatio(trees=0), "trees"),
    ],
)
def test_bad_settings_are_named(ratio, message):
    with pytest.raises(ValueError, match=message):
        ratio.fit(SOURCE[:4], TARGET[:4])


def test_copies_of_a_target_row_do_not_vouch_for_each_other():
    source, target = SOURCE[:300], SOURCE[300:350].repeat(6, axis=0)
    ratio = ClassifierRatio(KNeighborsClassifier(1), 5, 0.01, 0).fit(source, target)
    assert np.mean(ratio.weights(target) > 1) < 0.3  # 1 / 7 of the distinct rows are the target's


FORMS = {
    "gaps": lambda sites: np.where(sites == "n", 1.0, np.nan)[:, None],
    "text": lambda sites: pd.DataFrame({"site": sites}),
    "dates": lambda sites: pd.DataFrame({"day": pd.to_datetime(1 * (sites == "n"), unit="D")}),
    "sparse": lambda sites: sparse.csr_array(1.0 * (sites == "n")[:, None]),
    "records": lambda sites: [{"site": site} for site in sites.tolist()],
    "polars": lambda sites: pytest.importorskip("polars").DataFrame({"site": sites}),
}


@pytest.mark.parametrize("cv", [None, 3])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_the_default_classifier_takes_any_rows(form, cv):
    source, target = (form(np.array(list(sites * 300))) for sites in ("nnns", "snss"))
    ratio = ClassifierRatio(cv=cv, random_state=0).fit(source, target)
    assert_allclose(ratio.weights(form(np.array(["s", "n"]))), [3, 1 / 3], rtol=0.05)


def test_a_code_means_the_same_category_in_every_table():
    def sites(names):
        return pd.DataFrame({"site": pd.Categorical(list(names))})

    by_code = FunctionTransformer(lambda X: X["site"].cat.codes.to_frame())
    ratio = ClassifierRatio(make_pipeline(by_code, DecisionTreeClassifier()))
    assert_allclose(ratio.fit(sites("aabc"), sites("bccc")).weights(sites("c")), [3])


def test_polars_columns_go_by_name():
    polars = pytest.importorskip("polars")
    source, target = (
        polars.DataFrame({"a": x[:99, 0], "b": x[99:198, 0] + 5}) for x in (SOURCE, TARGET)
    )
    right = ClassifierRatio(LogisticRegression()).fit(source, target).weights(source)
    ratio = ClassifierRatio(LogisticRegression()).fit(source, target.select("b", "a"))
    assert_allclose(ratio.weights(source.select("b", "a")), right)
