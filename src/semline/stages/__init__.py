"""Entry points: a DVC stage, `semline train` and `semline.train`. The work is done below."""
