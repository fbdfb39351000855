" Highlighting for hunch models.
if exists('b:current_syntax')
  finish
endif

syntax match hunchOperator /\v\.\.|-\>|[=!<>]\=|[-+*/^<>=~]/
syntax match hunchNumber /\v%(\k|\.)@1<!\.\d+%([eE][-+]?\d+)?|<\d+%(\.\d+)?%([eE][-+]?\d+)?/
syntax match hunchConstant /\v<%(true|false|missing|inf|pi|time|uniform)>/
syntax match hunchType /\v<%(real>|bool>|simplex%(\s*\=)@=)/
syntax match hunchFunction /\v<%(exp|log|sqrt|abs|floor|round|sigmoid|logit|lgamma|digamma|clamp|min|max|sum|argmax|mean|variance
      \|entropy|kl|normalize|softmax|point|stay|walk|bernoulli|gaussian|normal|lognormal|beta|gamma|uniform
      \|dirichlet|diffuse|grid|known|prev|after|counts|total|average|last|slope|forecast|belief|smoothed
      \|viterbi|commitment|bayesian_surprise|corrected_surprise|predictive_surprise|score
      \|sin|cos|normal_cdf|student|exgaussian|von_mises|shifted|wiener|race|wald|ballistic
      \|lowest|highest|correlation)\ze\s*\(/

" Only these words are reserved. The others are keywords only by where they stand.
syntax match hunchReserved /\v<%(if|then|else|and|or|not|for|in)>\s*/
syntax match hunchKeyword /\v%(^\s*|\{@1<=\s*|%(\k|[])}"])@4<=\s+)
      \%(import|model|domain|input|param|let|table|state|memory|observe|response|readout|summary|reset|episodes|estimate
      \|separate)
      \\s+%(\K|")@=%(%(then|else|and|or|for|in)>)@!%(%(by|of)\s+\k@=)?/
syntax match hunchKeyword /\v%(^\s*|%(\k|[])}"])@4<=\s+)
      \%(extends|from|start|step|when|weight|require|rate|retain|toward|given|tolerance|iterations|pseudocount)
      \\s+%(\k|[[(".]|-\S)@=%(%(then|else|and|or|for|in)>)@!/
syntax match hunchKeyword /\v%(^\s*|%(\k|[])}"])@4<=\s+)
      \%(outer|leaks|update\s+%(classic|enhanced|unbounded)|each\s+%(row|subject))>%(\s*[-+*/^:=,])@!/

syntax match hunchString /"[^"]*"/
syntax match hunchComment /#.*/ contains=@Spell

highlight default link hunchOperator Operator
highlight default link hunchNumber Number
highlight default link hunchConstant Constant
highlight default link hunchType Type
highlight default link hunchFunction Function
highlight default link hunchReserved Conditional
highlight default link hunchKeyword Keyword
highlight default link hunchString String
highlight default link hunchComment Comment

let b:current_syntax = 'hunch'
