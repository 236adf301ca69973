"""Time training steps of paper 1's network in Keras. networks.py runs this, and prints the result.

Keras' Conv-LSTM has no peepholes, so it does slightly less work than ours.
"""

import json
import sys
import time
from math import prod

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

FILTERS, KERNEL = 64, 7


def network(shape: list[int], batch: int) -> keras.Model:
    """STA-Conv-LSTM on a grid of one, two or three axes."""
    convlstm, conv = (getattr(layers, f"{kind}{len(shape)}D") for kind in ("ConvLSTM", "Conv"))

    def attend(x: keras.KerasTensor, kernel: int, over: tuple[int, ...]) -> keras.KerasTensor:
        months = ops.reshape(x, (-1, *shape, FILTERS))
        features = conv(FILTERS, kernel, padding="same")(months)
        score = conv(1, kernel, padding="same", activation="sigmoid")(features)
        gate = layers.Dense(FILTERS, activation="sigmoid")(features)
        score, gate = (ops.reshape(y, (batch, -1, *y.shape[1:])) for y in (score, gate))
        return x * score / ops.sum(score, over, keepdims=True) * gate

    x = inputs = keras.Input((None, *shape, 1), batch)
    for _ in range(2):
        x = ops.relu(convlstm(FILTERS, KERNEL, padding="same", return_sequences=True)(x))
    attended = attend(attend(x, 1, (1,)), KERNEL, tuple(range(2, 2 + len(shape))))
    joined = ops.concatenate([x[:, -1], ops.sum(attended, 1) * prod(shape)], -1)
    return keras.Model(inputs, conv(1, KERNEL, padding="same")(joined))


def main(shape: list[int], months: int, batch: int, steps: int) -> None:
    """Print the seconds of the fastest step."""
    model, adam = network(shape, batch), keras.optimizers.Adam()

    @tf.function(input_signature=[tf.TensorSpec((batch, None, *shape, 1))])
    def step(x: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = ops.mean(ops.square(model(x) - x[:, -1]))
        adam.apply(tape.gradient(loss, model.trainable_weights), model.trainable_weights)
        return loss

    x = np.random.default_rng(0).random((batch, months, *shape, 1), np.float32)
    step(x[:, :1]).numpy()  # builds the graph
    seconds = []
    for _ in range(steps):
        began = time.perf_counter()
        step(x).numpy()
        seconds.append(time.perf_counter() - began)
    print(min(seconds))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
