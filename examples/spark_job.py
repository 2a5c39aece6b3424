"""Adds short titles to a CSV catalog, as Parquet: spark-submit spark_job.py IN OUT"""

import sys

from pyspark.sql import SparkSession

from sayable.spark import with_short_titles

source, destination = sys.argv[1:]
spark = SparkSession.builder.appName("short titles").getOrCreate()
catalog = spark.read.csv(source, header=True, escape='"')
with_short_titles(catalog, column="title", style="branded").write.parquet(destination)
