name: nkl
urls:
  - https://data.kaizhao.net/deep-hough-transform/NKL.zip
synthetic: false
