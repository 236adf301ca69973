import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sonocline.neural.convolution import Convolution, operator
from sonocline.neural.direct import Direct
from sonocline.neural.spectral import Spectral

sizes = st.integers(1, 6)
lengths = st.sampled_from([1, 3, 5, 7])


def assert_is_conv3d(convolution, kernel, field, tolerance):
    """Compare the result and both gradients with autograd's, in double precision."""
    x, w = field.double().requires_grad_(), kernel.double().requires_grad_()
    result = torch.conv3d(x.movedim(-1, 1), w.permute(3, 4, 0, 1, 2), padding="same").movedim(1, -1)
    gradient = torch.randn(result.shape, dtype=field.dtype)
    expected = result, *torch.autograd.grad(result, (x, w), gradient.double())
    with torch.no_grad():
        found = (
            convolution.apply(field),
            convolution.adjoint(gradient),
            convolution.kernel_gradient(field, gradient),
        )
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.shape == theirs.shape
        assert (ours - theirs).abs().max() <= tolerance * theirs.abs().max()


@given(shape=st.tuples(sizes, sizes, sizes), length=lengths, batch=st.integers(1, 2))
def test_both_routes_equal_conv3d_on_any_grid(shape, length, batch):
    kernel = Convolution(shape, length, inputs=2, outputs=3).weight.detach().double()
    field = torch.randn(batch, *shape, 2, dtype=torch.float64)
    assert_is_conv3d(Direct(kernel.clone()), kernel, field, 1e-12)
    assert_is_conv3d(Spectral(kernel.detach(), shape[:2]), kernel, field, 1e-12)


def test_the_transforms_keep_single_precision_on_the_papers_grid():
    kernel, field = torch.randn(7, 7, 7, 3, 2), torch.randn(1, 20, 20, 9, 2)
    assert_is_conv3d(Spectral(kernel, (20, 20)), kernel, field, 5e-6)


def test_a_kernel_of_7_on_a_profile_is_the_papers_7_by_7():
    layer = Convolution((1, 1, 58), 7, inputs=2, outputs=3)
    square = torch.randn(3, 2, 7, 7)
    square[..., 3] = layer.weight[0, 0].permute(1, 2, 0)
    image = torch.randn(4, 2, 58, 1)
    expected = torch.conv2d(image, square, padding="same")[..., 0].movedim(1, -1)
    found = layer(image[..., 0].movedim(1, -1)[:, None, None])
    torch.testing.assert_close(found[:, 0, 0], expected)


@pytest.mark.parametrize(
    ("taps", "route"), [((7, 7, 7), Spectral), ((3, 3, 3), Direct), ((1, 1, 7), Direct)]
)
def test_only_wide_kernels_are_transformed(taps, route):
    assert isinstance(operator(torch.ones(*taps, 2, 2), torch.ones(1, 8, 8, 8, 2)), route)
