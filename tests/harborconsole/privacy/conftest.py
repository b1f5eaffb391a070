import pytest

from tests.support.customers import two_customers


@pytest.fixture
def customers(db):
    return two_customers()


@pytest.fixture
def ada(customers):
    return customers[0]


@pytest.fixture
def other(customers):
    return customers[1]
