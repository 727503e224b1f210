"""The `.baca` archive and the models in it. Reading a model needs no project and no training."""
