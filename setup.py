"""The ament_python package. colcon and pip both read this file."""

from pathlib import Path

from setuptools import find_packages, setup


def shared(*folders: str) -> list[tuple[str, list[str]]]:
    files = [path for folder in folders for path in sorted(Path(folder).rglob("*")) if path.is_file()]
    return [(f"share/i2a_ros/{path.parent}", [str(path)]) for path in files if path.suffix != ".pyc"]


setup(
    name="i2a_ros",
    version="0.1.0",
    description="Tell a robot arm what to do, in words, pictures or clicks",
    python_requires=">=3.11",
    packages=find_packages(include=["i2a_ros*"]),
    package_data={"": ["py.typed", "*.pyi", "*.j2", "*.txt", "*.yaml", "*.lark", "examples/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/i2a_ros"]),
        ("share/i2a_ros", ["package.xml"]),
        *shared("config", "launch", "urdf"),
    ],
    install_requires=[],
    entry_points={"console_scripts": ["i2a = i2a_ros.cli.main:main"]},
)
