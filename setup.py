from setuptools import find_packages, setup

setup(
    name="prosodic-speech",
    description="Sentences, disfluencies, dialog acts and topics from words and how they were said",
    python_requires=">=3.11",
    packages=find_packages(include=["prosodic", "prosodic.*"]),
    package_data={"prosodic": ["py.typed"]},
    entry_points={"console_scripts": ["prosodic = prosodic.cli._main:main"]},
    version="0.1.0",
)
