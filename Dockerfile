FROM python:3.13-slim

# The fonts let lettering show scripts other than Latin.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-comic-neue fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md LICENSE /src/
COPY src /src/src
COPY examples /src/examples
RUN pip install --no-cache-dir /src && rm -rf /src

RUN useradd --create-home cueline && install -d -o cueline /workspace /media/cueline
USER cueline
WORKDIR /workspace
ENV HF_HOME=/workspace/.cueline/voices

EXPOSE 8765
ENTRYPOINT ["cueline"]
CMD ["serve", "--host", "0.0.0.0"]
