from farledge.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.urls"
REQUESTS_A_MINUTE = 10**9
