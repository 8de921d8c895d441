"""A ninth arm: the paper's logistic weights, around nearest neighbours and not least squares."""

from sklearn import neighbors, pipeline, preprocessing

from conformal_shift import WeightedConformalRegressor
from conformal_shift.experiment import Arm

model = pipeline.make_pipeline(preprocessing.StandardScaler(), neighbors.KNeighborsRegressor())
ARMS = {"neighbours": Arm("shift", WeightedConformalRegressor(model), weights="logistic")}
