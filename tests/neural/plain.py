"""Paper 1's network written straight from its equations, with no regard for speed.

It borrows the parameters of the fast network, so that gradients can be compared one by one.
Tensors are in PyTorch's usual order, `(sample, channel, y, x, depth)`, and months are a list.
"""

import torch


def convolve(x, kernel, bias=None):
    return torch.nn.functional.conv3d(x, kernel, bias, padding="same")


def kernel_of(parameter):
    return parameter.permute(3, 4, 0, 1, 2).contiguous()


def layer(module):
    kernel = kernel_of(module.weight)
    return lambda x: convolve(x, kernel, module.bias)


def convlstm(module, months):
    drive, recurrent = layer(module.drive), kernel_of(module.recurrent)
    w_ci, w_cf, w_co = module.peepholes[:, :, None, None, None]
    h = c = months[0].new_zeros(len(months[0]), len(w_ci), *months[0].shape[2:])
    states = []
    for x in months:
        i, f, g, o = (drive(x) + convolve(h, recurrent)).chunk(4, 1)
        c = torch.sigmoid(f + w_cf * c) * c + torch.sigmoid(i + w_ci * c) * torch.tanh(g)
        h = torch.sigmoid(o + w_co * c) * torch.tanh(c)
        states.append(h)
    return states


def scores_and_gates(module, months):
    features = [*map(layer(module.features), months)]
    return (
        [torch.sigmoid(x) for x in map(layer(part), features)]
        for part in (module.score, module.gate)
    )


def sta_convlstm(network, inputs):
    months = list(inputs.movedim(-1, 2).contiguous())
    for module in (network.first, network.second):
        months = [torch.relu(h) for h in convlstm(module, months)]
    joined = months[-1]
    if network.temporal is not None:
        alpha, gate = scores_and_gates(network.temporal, months)
        total = sum(alpha)
        timed = [x * a / total * g for x, a, g in zip(months, alpha, gate, strict=True)]
        beta, gate = scores_and_gates(network.spatial, timed)
        wet = network.wet[..., 0]
        beta = [b * wet / (b * wet).sum((2, 3, 4), keepdim=True) for b in beta]
        placed = [x * b * g for x, b, g in zip(timed, beta, gate, strict=True)]
        joined = torch.cat([joined, sum(placed) * wet.sum()], 1)
    return layer(network.output)(joined).movedim(1, -1)
