-- Sends the requests that fixwright adds to the protocol. None of them has parameters.
local M = {}

local timeout_ms = 10000

---Blocks until the server answers, and returns nil if it does not.
---@param client vim.lsp.Client
---@param method string
---@return table?
function M.wait_for(client, method)
  -- Neovim's types know only the standard methods.
  local answer = client:request_sync(method --[[@as any]], vim.empty_dict(), timeout_ms)
  return answer and answer.result
end

---@param client vim.lsp.Client
---@param method string
---@param on_result fun(result: table?)
function M.send(client, method, on_result)
  client:request(method --[[@as any]], vim.empty_dict(), function(_, result)
    on_result(result)
  end)
end

return M
