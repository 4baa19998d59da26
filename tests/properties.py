"""How long the property-based tests run, and properties of input that may be refused."""

from hypothesis import given, settings

from lvqdash import ScenarioError


def examples(count, **more):
    """Return Hypothesis's settings for so many examples in `make test-all`, and a fifth of them in `make test`."""
    return settings(max_examples=count * settings.default.max_examples // 100, **more)


def unless_refused(inputs, read, count, least_accepted):
    """Turn a check into a test that gives it whatever `read` makes of the inputs.

    `read` may refuse an input, but the test fails if it accepts less than the share `least_accepted` of them.
    """

    def as_test(check):
        def test():
            accepted = []

            @examples(count)
            @given(inputs)
            def attempt(drawn):
                try:
                    made = read(drawn)
                except ScenarioError:
                    accepted.append(False)
                else:
                    accepted.append(True)
                    check(made)

            attempt()
            assert sum(accepted) >= least_accepted * len(accepted), f"{sum(accepted)} of {len(accepted)} were accepted"

        return test

    return as_test
